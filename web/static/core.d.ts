// What the build makes of src/workbench/browser.rs.

export default function start(options: {
  module_or_path: WebAssembly.Module;
}): Promise<{ memory: WebAssembly.Memory }>;
export function answer(name: string, question: string): string | undefined;
export function patience(): string;
