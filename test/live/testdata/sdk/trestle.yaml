# Each text would end a comment or a string, or be taken for markup, in some SDK.
name: chance
version: 1.2.3
upstream: {path: ./providers/terraform-provider-random}
include: [random_pet, random_shuffle]
docs: ./docs
resources:
  random_pet:
    description: &text "*/ \"\"\" ''' \\U0 \\N %s ${x} `tick` {{% ref #/absent %}} \uFEFF \u2028 x\n+build never\n\n{{% examples %}}\nend\\\""
    fields:
      prefix: {description: *text, deprecated: *text}
  random_shuffle:
    deprecated: *text
