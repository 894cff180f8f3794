# The categories of MEMD and ACOS restaurants, each under several names.
price: {categories: ["*#prices"], names: [price, prices, value for money, cost, pricing, affordability, price and value, the bill]}
food: {categories: ["food#*"], names: [food, food quality, dishes, meals, taste of the food, cuisine, cooking, food and menu]}
drinks: {categories: ["drinks#*"], names: [drinks, beverages, bar and drinks, wine and cocktails, drink selection, drink quality]}
service: {categories: ["service#*"], names: [service, staff, waiters, customer service, table service, staff and service, hospitality]}
ambience: {categories: ["ambience#*"], names: [ambience, atmosphere, ambiance, decor and atmosphere, vibe, setting, environment]}
location: {categories: ["location#*"], names: [location, neighbourhood, where it is, area and access, location and view]}
overall: {categories: ["restaurant#general"], names: [overall, general, overall experience, the restaurant in general, general impression, overall satisfaction]}
