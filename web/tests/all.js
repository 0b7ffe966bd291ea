// Every test in one process, so that a browser starts only once.

import "./using.test.js";
import "./own.test.js";
import "./choices.test.js";
import "./balancing.test.js";
import "./strategy.test.js";
import "./figures.test.js";
import "./keeping.test.js";
import "./saving.test.js";
import "./access.test.js";
import "./static.test.js";
