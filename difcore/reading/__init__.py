"""Files to Responses: `formats.load` makes tables of them, and `read.to_responses` follows a `Recipe`."""
