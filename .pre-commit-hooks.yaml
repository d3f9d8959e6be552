- id: robustlint
  name: robustlint
  description: Finds what makes a regression sensitive to adversarial changes of its inputs.
  entry: robustlint check
  language: node
  # A changed table or parameter file changes models that are not in the commit, so the whole project is checked.
  pass_filenames: false
  files: \.(ya?ml|json|toml|py|ipynb|csv|tsv|txt|dat|data|gz|parquet)$
