"""`dif-review build` and `dif-review report`: a review without a browser."""
