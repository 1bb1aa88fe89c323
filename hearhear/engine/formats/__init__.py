"""Loads formats, roles and personas from files, and checks them."""
