# Times glmnet on the problem that rivals.py wrote to a folder, and writes its path there.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[2])
family <- arguments[3]
read <- function(name) readBin(name, "double", file.size(name) / 8)

y <- read("y")
lambda <- read("lambdas")
X <- if (file.exists("starts")) {
  starts <- read("starts")
  Matrix::sparseMatrix(i = read("rows"), p = starts, x = read("X"), index1 = FALSE,
                       dims = c(length(y), length(starts) - 1))
} else {
  matrix(read("X"), nrow = length(y))
}

glmnet.control(fdev = 0, devmax = 1)  # Otherwise it ends the path early.
thresh <- as.numeric(Sys.getenv("GLMNET_THRESH", "1e-7"))  # Its default.
run <- if (arguments[1] == "cv.glmnet") {
  function() cv.glmnet(X, y, family = family, lambda = lambda, standardize = FALSE)$glmnet.fit
} else {
  function() glmnet(X, y, family = family, lambda = lambda, standardize = FALSE, thresh = thresh)
}
times <- c()
while (length(times) < 2 || sum(times) < 1) {
  start <- Sys.time()
  fit <- run()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}

by_output <- if (family == "multinomial") coef(fit) else list(coef(fit))
writeBin(c(min(times), as.matrix(do.call(rbind, by_output))), "result")
