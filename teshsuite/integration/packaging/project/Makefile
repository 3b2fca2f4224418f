CC = mpicc

app: app.o

check: app
	mpiexec -n 4 ./app
