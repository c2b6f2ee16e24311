# Builds three of the examples into the current folder.
VPATH = examples examples/recipes
CFLAGS = -O2
CXXFLAGS = -std=c++20 -O2

all: leak server word_count
