export { findByAlias } from "./compile";
