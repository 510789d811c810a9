#import "book.typ": book

#let front = json("front.json")
#show: book.with(front)

#for name in front.pages { include "pages/" + name + ".typ" }
