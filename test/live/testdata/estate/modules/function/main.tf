variable "name" { type = string }
variable "code" { type = object({ bucket = string, key = string }) }
variable "environment" { default = {} }
variable "statements" { default = [] }
variable "tags" { default = {} }

# The role has the function's name, which is no reference.
module "role" {
  source = "../role"

  name       = var.name
  service    = "lambda"
  statements = var.statements
  tags       = var.tags
}

resource "aws_iam_policy" "logs" {
  name = "${var.name}-logs"
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "logs:PutLogEvents", Resource = "${aws_cloudwatch_log_group.this.arn}:*" }]
  })
}

resource "aws_iam_role_policy_attachment" "logs" {
  role       = module.role.name
  policy_arn = aws_iam_policy.logs.arn
}

resource "aws_cloudwatch_log_group" "this" {
  name = "/aws/lambda/${var.name}"
}

resource "aws_lambda_function" "this" {
  function_name = var.name
  role          = module.role.arn
  runtime       = "python3.12"
  handler       = "a.handle"
  memory_size   = 256
  s3_bucket     = var.code.bucket
  s3_key        = var.code.key
  tags          = var.tags

  dynamic "environment" {
    for_each = length(keys(var.environment)) == 0 ? [] : [true]
    content {
      variables = var.environment
    }
  }

  depends_on = [aws_cloudwatch_log_group.this, aws_iam_role_policy_attachment.logs]
}

output "name" {
  value = aws_lambda_function.this.function_name
}

output "arn" {
  value = aws_lambda_function.this.arn
}

output "invoke_arn" {
  value = aws_lambda_function.this.invoke_arn
}
