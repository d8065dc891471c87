"""The calculator's page on the site."""
