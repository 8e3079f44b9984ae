"""What a solution tells an analyst, and the document that says so on the page, in a report and in a notebook."""
