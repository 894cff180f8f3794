# The categories of MEMD books, each under several names.
plot: {categories: ["content#plot"], names: [plot, story, storyline, narrative, plot and pacing]}
characters: {categories: ["content#characters"], names: [characters, character development, protagonists, heroes and villains]}
author: {categories: ["book#author"], names: [author, writer, the author's talent]}
writing: {categories: ["book#quality"], names: [writing, writing quality, writing style, prose and editing, readability]}
length: {categories: ["book#length"], names: [length, page count, how long it is]}
price: {categories: ["book#prices"], names: [price, cost, value for money]}
adaptations: {categories: ["derivatives#*"], names: [film adaptation, adaptations, movie version]}
service: {categories: ["service#*"], names: [delivery, shipping and service, seller]}
overall: {categories: ["book#general"], names: [overall, general, the book in general, overall opinion]}
