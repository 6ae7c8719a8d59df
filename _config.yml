title: Regularised Autoencoders  # The name in course.toml takes its place.
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [".*", class]  # Sphinx would otherwise walk through .venv and every submission.

execute:
  execute_notebooks: cache
  timeout: 600
  run_in_temp: true
  stderr_output: remove-warn

bibtex_bibfiles: [book/references.bib]

sphinx:
  extra_extensions: [sphinx_proof, sphinx_exercise, sphinx-mathjax-offline]
  local_extensions:
    book_course: book/_ext
    book_chapters: book/_ext
    book_kit: book/_ext
    book_execution: book/_ext
    book_pages: book/_ext
    book_practice: book/_ext
    book_downloads: book/_ext
    book_drills: book/_ext
    book_search: book/_ext
    book_slides: book/_ext
    book_pdf: book/_ext
  recursive_update: true
  config:
    # Sphinx reads nothing outside book/, so solutions/ and class/ cannot be published.
    include_patterns: ["book/**"]
    language: en
    # What the list of chapters says beside each title.
    chapter_questions:
      introduction: What is an autoencoder, what is its code good for, and why does it need a regulariser?
      linear: What does a bottleneck keep, and what does weight decay do to it?
      shapes: How large is the code, really, and how many parameters are there?
      denoising: Why does noise on the input shrink the weak directions most?
      score: What does a perfect denoiser know about the data, and can it draw new samples?
      masking: What changes when inputs are erased instead of jittered?
      contractive: What does a penalty on the Jacobian flatten, and is it the same as noise?
      sparse: Why does an L1 penalty give exact zeros, and what does it do to the other values?
      topk: Can a code be sparse without being shrunk?
      capacity: Does a narrow code prevent memorising?
      digits: On the same data and budget, which method is good for what?
      variational: How can an autoencoder draw new examples, and why does it switch off most of its code?
      diffusion: How does a denoiser turn static into digits, and when does it only copy them?
      superposition: How can a network store more features than it has neurons, and can we get them back?
      features: What does a sparse autoencoder find inside a language model, and how far can we trust it?
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    html_static_path: [book/_static]
    html_css_files: [book.css, chapter.css]
    html_js_files: [book.js]
    html_favicon: book/_static/favicon.svg
    html_context: {default_mode: auto}
    html_show_copyright: false
    html_use_index: false
    html_domain_indices: false
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    togglebutton_hint: Show
    togglebutton_hint_hide: Hide
    html_theme_options:
      # With the theme's default, a second hidden menu button takes the clicks meant for the visible one.
      navbar_persistent: []
      footer_content_items: []
      use_download_button: false
      use_fullscreen_button: false
