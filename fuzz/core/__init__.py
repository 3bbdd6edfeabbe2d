"""What parts are made of: expressions, alphabets, fields and arrays. Nothing here knows a Format."""
