export * from "../setup/support";
