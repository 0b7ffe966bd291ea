// Starts the page.

import "./book.js";
import "./cases.js";
import "./goal.js";
import "./measures.js";
import { start } from "./opening.js";
import "./params.js";
import "./results.js";
import "./roll.js";
import "./saving.js";
import "./strategy.js";
import "./style.js";
import "./toolbar.js";
import "./unsaved.js";
import "./worth.js";

await start();
