"""Any table in any format. A button, the command and the library all go through here."""
