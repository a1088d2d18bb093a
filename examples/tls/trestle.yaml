# yaml-language-server: $schema=../../trestle.schema.json
name: tls
version: 5.6.1
description: Keys and certificates, for the programs and stacks of Pulumi's tls package.
upstream: {source: hashicorp/tls, version: 4.3.0}
language:
  csharp: {liftSingleValueMethodReturns: false}
  nodejs: {liftSingleValueMethodReturns: false}
  go:
    importBasePath: github.com/pulumi/pulumi-tls/sdk/v5/go/tls
    generateResourceContainerTypes: true
    liftSingleValueMethodReturns: false
fullObjects: true
config:
  proxy: {flatten: true}
resources:
  tls_cert_request:
    fields:
      subject: {flatten: true}
  tls_locally_signed_cert:
    fields: &periods
      early_renewal_hours: &integer {type: integer}
      max_path_length: *integer
      validity_period_hours: *integer
  tls_private_key:
    fields:
      rsa_bits: *integer
  tls_self_signed_cert:
    fields:
      <<: *periods
      subject: {flatten: true}
dataSources:
  tls_certificate:
    fields:
      certificates.max_path_length: *integer
      certificates.version: *integer
