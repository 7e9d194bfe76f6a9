"""The login service and the tray."""
