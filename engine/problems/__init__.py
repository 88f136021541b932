"""Problems as people have them: a link, a saved page, text, a PDF, a screenshot or a package."""
