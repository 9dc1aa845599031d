"""What turns texts into the features that an educational score is read from."""
