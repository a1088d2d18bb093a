name: Install Trestle
description: Puts the trestle command on PATH, and Trestle's plugin in the Pulumi home.

inputs:
  version:
    description: The release to install, such as 0.1.0. It defaults to the tag at which this action is used.
    required: false
  download-url:
    description: A folder on a server that holds the release's archives and checksums.txt, in place of GitHub's.
    required: false

runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.version || github.action_ref }}
        DOWNLOAD_URL: ${{ inputs.download-url }}
        REPOSITORY: ${{ github.action_repository || github.repository }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
