import { inBrowser, type Theme } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import { keepForOffline } from "../../../web/offline/register.js";
import "./manual.css";

export default {
  extends: DefaultTheme,
  enhanceApp() {
    if (inBrowser) {
      keepForOffline("../");
    }
  },
} satisfies Theme;
