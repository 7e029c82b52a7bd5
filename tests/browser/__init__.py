"""A package, so that the browser and the server close when these tests end."""
