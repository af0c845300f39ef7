"""The ordering methods: one file each, listed in `registry` and run through `orderer`."""
