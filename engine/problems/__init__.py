"""Problems as people have them: a link, a saved page, text, a PDF, a screenshot or a package.

Start at `finder`. It has `loader` fetch a link, or `documents` and `readers/` read what was sent. What is
particular to one online judge is in `sites/`.
"""
