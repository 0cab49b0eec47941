import "leaflet/dist/leaflet.css";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/figures.css";
import "./styles/map.css";

import { render } from "preact";

import { language } from "./language/language";
import { App } from "./shell/app";

document.documentElement.lang = language;
render(<App />, document.body);
