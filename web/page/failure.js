// Replies for a question that never got its answer.

/**
 * @param {string} message
 * @param {string} hint
 */
export const failure = (message, hint) => ({ problems: [{ warning: false, message, hints: [hint] }] });

export const TOO_LONG = failure("this is more text than the workbench takes", "a rule may be up to 1 MiB");
