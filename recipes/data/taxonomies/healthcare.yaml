general_group: {names: [general, overall impression, the practice as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, patient experience, general sentiment], examples: [excellent clinic, awful hospital]}
loyalty: {group: general_group, names: [loyalty, recommendation, changing provider, patient retention, intent to return], examples: [would recommend, finding a new doctor]}
clinical_group: {names: [clinical care, quality of care, medical treatment]}
treatment: {group: clinical_group, names: [treatment, diagnosis and outcomes, clinical competence, treatment results, medical expertise], examples: [pain is gone, misdiagnosed]}
medication: {group: clinical_group, names: [prescriptions, medication, pharmacy, refills, dispensing], examples: [ready in minutes, wrong dose]}
results: {group: clinical_group, names: [test results, follow-up, aftercare, labs and referrals, continuity of care], examples: [results next day, nobody followed up]}
staff_group: {names: [staff, care team, people]}
doctor: {group: staff_group, names: [doctors, bedside manner, doctor communication, physician attitude, listening and empathy], examples: [really listened, brushed me off]}
nurse: {group: staff_group, names: [nurses, nursing care, ward staff, midwives and assistants, nursing attention], examples: [caring nurses, ignored the buzzer]}
reception: {group: staff_group, names: [reception, front desk, admin staff, check-in, receptionist attitude], examples: [warm welcome, rude receptionist]}
access_group: {names: [access, appointments and waiting, getting seen]}
booking: {group: access_group, names: [appointments, scheduling, availability, booking system, getting an appointment], examples: [same-day slot, nothing for weeks]}
wait: {group: access_group, names: [waiting time, punctuality, delays, time in waiting room, queues], examples: [seen on time, waited six hours]}
facility_group: {names: [facilities, environment, premises]}
clean: {group: facility_group, names: [cleanliness, hygiene, infection control, dirty rooms, sanitation], examples: [spotless, filthy toilets]}
comfort: {group: facility_group, names: [comfort and amenities, rooms and food, parking and access, hospital amenities, surroundings], examples: [quiet room, nowhere to park]}
admin_group: {names: [administration, billing and records, paperwork]}
billing: {group: admin_group, names: [billing, cost of care, fees and insurance, surprise bills, pricing], examples: [clear prices, billed twice]}
portal: {group: admin_group, names: [patient portal, medical records, online services, records and privacy, digital access], examples: [handy portal, lost my notes]}
