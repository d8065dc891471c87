title: How many samples does a neural network need?
author: the pchlib authors
copyright: "2026"
only_build_toc_files: true
# ".*" keeps a .venv in the checkout from breaking the build.
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints", venv, dist, tests, pchlib, pchlabs, _ext, notebooks, slides]

execute:
  execute_notebooks: cache
  timeout: 600
  stderr_output: warn

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

# The repository's address is found at build time: see CONTRIBUTING.md.
repository:
  branch: main
launch_buttons:
  notebook_interface: jupyterlab
  binderhub_url: https://mybinder.org
  colab_url: https://colab.research.google.com

html:
  home_page_in_navbar: true
  extra_footer: >-
    <p>An independent companion to Turmon and Fine (1995). Text CC BY 4.0, code MIT.</p>

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
  local_extensions:
    _ext.extension: .
  recursive_update: true
  config:
    language: en
    latex_use_xindy: false
    latex_domain_indices: false
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    myst_heading_anchors: 3
    autodoc_typehints: none
    autodoc_member_order: bysource
    add_module_names: true
    toc_object_entries: false
    html_theme_options:
      # A second search button in the header stops the phone menu from opening.
      navbar_persistent: []
    html_context:
      default_mode: auto
