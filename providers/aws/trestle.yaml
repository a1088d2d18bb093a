# yaml-language-server: $schema=../../trestle.schema.json
# These rules lie over those in trestle.derived.jsonl, which `trestle derive` makes from the official package's schema.
name: aws
version: 7.31.0
upstream: {source: hashicorp/aws, version: 6.46.0}
