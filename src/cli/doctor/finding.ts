export type { SetupFinding as DoctorFinding } from "../../hosts/setup/setup";
