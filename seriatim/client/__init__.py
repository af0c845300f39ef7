"""This package is the client of a server's HTTP API, which `seriatim.connect` returns."""
