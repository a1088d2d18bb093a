# What the GitLab provider's schema does not say about the order of a replacement.
resources:
  # GitLab assigns the id, and `name` is a label that several tokens may share.
  gitlab_deploy_token: {replace: createFirst}
  gitlab_group_access_token: {replace: createFirst}
  gitlab_personal_access_token: {replace: createFirst}
  gitlab_project_access_token: {replace: createFirst}
