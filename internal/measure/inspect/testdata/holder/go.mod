module holder

go 1.19
