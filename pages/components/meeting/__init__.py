"""The Meeting page: preparing the agenda, presenting an item, and recording its decision."""
