general_group: {names: [general, overall impression, the visit as a whole]}
overall: {group: general_group, names: [overall, overall enjoyment, general verdict, visitor experience, general sentiment], examples: [great day out, tourist trap]}
loyalty: {group: general_group, names: [loyalty, recommendation, return visit, word of mouth, intent to return], examples: [must see, won't be back]}
offer_group: {names: [things to do, attractions and exhibits, what is on offer]}
exhibits: {group: offer_group, names: [exhibits, displays and collections, galleries and animals, things to see, exhibition content], examples: [fascinating displays, not much to see]}
rides: {group: offer_group, names: [rides and shows, entertainment, activities, ride availability, live performances], examples: [thrilling coaster, half the rides shut]}
scenery: {group: offer_group, names: [scenery, views, grounds and gardens, setting, architecture], examples: [stunning views, covered in scaffolding]}
kids: {group: offer_group, names: [family friendliness, children's activities, suitability for kids, play areas, family offer], examples: [kids loved it, nothing for toddlers]}
people_group: {names: [people, staff and guides, service]}
guide: {group: people_group, names: [guided tours, tour guides, audio guides, commentary, interpretation], examples: [knowledgeable guide, rushed tour]}
staff: {group: people_group, names: [staff, customer service, attendants, staff attitude, security and stewards], examples: [helpful staff, rude guards]}
entry_group: {names: [entry, tickets and queues, admission]}
price: {group: entry_group, names: [price, ticket cost, value for money, admission fees, extra charges], examples: [free entry, overpriced]}
booking: {group: entry_group, names: [booking, ticketing, reservations, time slots, online tickets], examples: [easy booking, tickets never came]}
queue: {group: entry_group, names: [queues, crowds, waiting times, overcrowding, lines], examples: [walked straight in, two-hour line]}
amenities_group: {names: [amenities, facilities, on-site services]}
food: {group: amenities_group, names: [food and shops, catering, cafe and kiosks, gift shop, refreshments], examples: [lovely cafe, soggy chips]}
clean: {group: amenities_group, names: [cleanliness, toilets, upkeep, litter, maintenance], examples: [clean toilets, overflowing bins]}
access_group: {names: [access, getting there and around, logistics]}
parking: {group: access_group, names: [parking and transport, getting there, directions and signs, wayfinding, shuttles], examples: [easy parking, no signs]}
disabled: {group: access_group, names: [accessibility, wheelchair access, disabled facilities, step-free routes, inclusion], examples: [ramps everywhere, stairs only]}
