"""The Data page: uploading, the choices by which a file is read, and changing a test that is loaded."""
