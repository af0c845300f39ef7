"""The client of a server's HTTP API, which `seriatim.connect` begins."""
