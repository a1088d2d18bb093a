variable "project" {
  type    = string
  default = "shop"
}

variable "environment" {
  description = "The part of every name that tells the workspaces apart."
  type        = string
}

variable "region" {
  type    = string
  default = "eu-central-1"
}

variable "log_retention" {
  description = "How many days logs are kept."
  type        = number
  default     = 90
}

variable "create_cluster" {
  type    = bool
  default = true
}

variable "extra_tags" {
  type    = map(string)
  default = { CostCentre = "0042" }
}

variable "payment_account" {
  description = "Twenty digits, which no floating-point number holds exactly."
  type        = string
  sensitive   = true
}

variable "payment_settings" {
  description = "JSON text."
  type        = string
  sensitive   = true
}

variable "required_headers" {
  description = "A map that is not of strings, and whose keys are secret too."
  type        = map(bool)
  sensitive   = true
}
