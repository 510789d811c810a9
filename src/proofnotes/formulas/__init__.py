"""What a line says: its written form, its domain, readers and printers."""
