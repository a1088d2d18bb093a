resource "aws_iam_user" "deployer" {
  name = "${local.name}-deployer"
  path = "/robots/"
}

resource "aws_iam_group" "deployers" {
  name = "${local.name}-deployers"
}

resource "aws_iam_user_group_membership" "deployer" {
  user   = aws_iam_user.deployer.name
  groups = [aws_iam_group.deployers.name]
}

resource "aws_iam_policy" "deploy" {
  name = "${local.name}-deploy"
  path = "/team/"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      { Effect = "Allow", Action = "ecr:PutImage", Resource = [for service in module.service : service.repository_arn] },
      { Effect = "Allow", Action = "s3:PutObject", Resource = "${module.backup.arn}/$${aws:username}/*" },
    ]
  })
}

resource "aws_iam_group_policy_attachment" "deploy" {
  group      = aws_iam_group.deployers.name
  policy_arn = aws_iam_policy.deploy.arn
}

resource "aws_sns_topic" "alerts" {
  name         = "${local.name}-alerts"
  display_name = "Alerts"
  tags         = local.tags
}

resource "aws_sqs_queue" "alerts" {
  name                       = "${local.name}-alerts"
  visibility_timeout_seconds = 120
  max_message_size           = 4096
}

resource "aws_sns_topic_subscription" "alerts" {
  topic_arn            = aws_sns_topic.alerts.arn
  protocol             = "sqs"
  endpoint             = aws_sqs_queue.alerts.arn
  raw_message_delivery = true
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "${local.name}-nightly"
  schedule_expression = "cron(0 3 * * ? *)"
}

resource "aws_cloudwatch_event_target" "nightly" {
  rule      = aws_cloudwatch_event_rule.nightly.name
  target_id = "resize"
  arn       = module.resize.arn
  input     = jsonencode({ bucket = module.bucket["assets"].id })

  depends_on = [aws_lambda_permission.nightly]
}

resource "aws_lambda_permission" "nightly" {
  statement_id  = "nightly"
  action        = "lambda:InvokeFunction"
  function_name = module.resize.name
  principal     = "events.amazonaws.com"
  source_arn    = aws_cloudwatch_event_rule.nightly.arn
}

resource "aws_cloudwatch_log_group" "audit" {
  provider = aws.north

  name              = "/${local.name}/audit"
  retention_in_days = 365
  skip_destroy      = true
  tags              = { Workspace = terraform.workspace }
}
