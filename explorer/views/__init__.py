"""What the page shows. Each view turns steps into messages for its script in `static/`."""
