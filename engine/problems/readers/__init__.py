"""One reader for each form that a statement comes in: a page, JSON, a PDF or pictures. Each gives a `Reading`."""
