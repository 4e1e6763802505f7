# The course on conda-forge. After creating and activating it, run `bash postBuild` here.
name: linreg
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - msgspec>=0.19
  - nbgrader>=0.9.5,<0.10
  - numpy>=2.0
  - pandas>=2.2
  - rich>=13
  - scipy>=1.13
  - statsmodels>=0.14.4
  - typer>=0.15
  - pip
