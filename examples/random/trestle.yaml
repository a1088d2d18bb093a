# yaml-language-server: $schema=../../trestle.schema.json
name: random
version: 4.21.2
description: Random values that stay put, for the programs and stacks of Pulumi's random package.
upstream: {source: hashicorp/random, version: 3.9.0}
language:
  csharp: {liftSingleValueMethodReturns: false}
  nodejs: {liftSingleValueMethodReturns: false}
  go:
    importBasePath: github.com/pulumi/pulumi-random/sdk/v4/go/random
    generateResourceContainerTypes: true
    liftSingleValueMethodReturns: false
resources:
  random_bytes:
    token: random:index/randomBytes:RandomBytes
    fields:
      length: &integer {type: integer}
  random_id:
    token: random:index/randomId:RandomId
    fields: {byte_length: *integer}
  random_integer:
    token: random:index/randomInteger:RandomInteger
    fields: {max: *integer, min: *integer, result: *integer}
  random_password:
    token: random:index/randomPassword:RandomPassword
    fields: &lengths
      length: *integer
      min_lower: *integer
      min_numeric: *integer
      min_special: *integer
      min_upper: *integer
  random_pet:
    token: random:index/randomPet:RandomPet
    fields: {length: *integer}
  random_shuffle:
    token: random:index/randomShuffle:RandomShuffle
    fields: {result_count: *integer}
  random_string:
    token: random:index/randomString:RandomString
    fields: *lengths
  random_uuid:
    token: random:index/randomUuid:RandomUuid
  random_uuid4:
    token: random:index/randomUuid4:RandomUuid4
  random_uuid7:
    token: random:index/randomUuid7:RandomUuid7
