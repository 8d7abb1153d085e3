import { mount } from "svelte";
import App from "./App.svelte";
import { watchFields } from "./parts/fields";
import "./style.css";

watchFields();
mount(App, { target: document.body });
// For `gate.html`, which leads an address without the token here. Unlike a cookie, this stays with one port.
localStorage.setItem("path", location.pathname);
