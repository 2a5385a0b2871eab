import type { BuiltInSpecs } from "../spec/invocation";
import { AWS, AWS_VAULT } from "./aws";
import { AZ } from "./azure";
import { DOCKER } from "./docker-specs";
import { GCLOUD, GSUTIL } from "./google";
import { HELM } from "./helm";
import { KUBERNETES } from "./kubectl";
import { TERRAFORM } from "./terraform";

export const CLOUD: BuiltInSpecs = {
  ...DOCKER,
  ...KUBERNETES,
  helm: HELM,
  "terraform|tofu": TERRAFORM,
  aws: AWS,
  "aws-vault": AWS_VAULT,
  gcloud: GCLOUD,
  gsutil: GSUTIL,
  az: AZ,
};
